import { serve } from '../child/serve';
import { BrowserBackend } from './backend';

serve(() => Promise.resolve(new BrowserBackend()));
