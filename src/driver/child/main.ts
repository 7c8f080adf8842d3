import { createBackend } from './backends';
import { serve } from './serve';

serve((parent) => createBackend(process.argv[2] ?? '', parent));
